// Investigate finds the cause of a failure. The agent proposes and explains; the program decides
// the order, runs the experiments, and knows when to give up.
package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"trueup.dev/skill"
)

const (
	minHypotheses     = 3
	maxFailedAttempts = 3
	// A cause, and the symptom that it leads to.
	minChainLinks     = 2
	experimentSeconds = 300
)

// attempt is a hypothesis with what its experiment showed.
type attempt struct {
	Hypothesis hypothesis          `json:"hypothesis"`
	Observed   skill.CommandResult `json:"observed"`
}

type finding struct {
	Cause          string    `json:"cause"`
	Chain          []link    `json:"chain"`
	FailedAttempts []attempt `json:"failed_attempts"`
}

func main() { skill.Main(investigate) }

func investigate(ctx *skill.Context) (skill.Outcome, error) {
	failure := skill.Input[incident](ctx, incidentSchema)
	if failure.Symptom == "" {
		failure.Symptom = ctx.AskUser("symptom", "What goes wrong?")
	}

	hypotheses := skill.Task[[]hypothesis](ctx, "hypotheses", proposeHypotheses, failure, hypothesesSchema)
	ctx.Require(countCauses(hypotheses) >= minHypotheses, "there are at least three different hypotheses", hypotheses)
	slices.SortStableFunc(hypotheses, func(a, b hypothesis) int { return cmp.Compare(a.Cost, b.Cost) })
	plan := hypotheses[:min(len(hypotheses), maxFailedAttempts)]

	// The agent wrote these commands, and its own permission prompts do not cover the supervisor.
	if ctx.AskUser("approve", describe(plan), skill.Option{Value: "yes"}, skill.Option{Value: "no"}) != "yes" {
		return skill.Outcome{}, ctx.Refused("the experiments were declined")
	}

	failed := []attempt{}
	for i, candidate := range plan {
		command := inDirectory(failure.Directory, candidate.Experiment)
		tried := attempt{candidate, ctx.RunCommand(fmt.Sprintf("experiment-%d", i+1), command, experimentSeconds)}
		if tried.Observed.OK() {
			evidence := map[string]any{"symptom": failure.Symptom, "supported": tried, "failed": failed}
			chain := skill.Task[[]link](ctx, "chain", explainCause, evidence, chainSchema)
			if len(chain) >= minChainLinks {
				ctx.Require(tried.Observed.OK(), "an experiment supports the cause", tried)
				return ctx.Complete(finding{candidate.Cause, chain, failed})
			}
		}
		failed = append(failed, tried)
	}
	return skill.Outcome{}, ctx.Blocked(summarize(failed))
}

func countCauses(hypotheses []hypothesis) int {
	causes := map[string]bool{}
	for _, each := range hypotheses {
		causes[strings.ToLower(strings.TrimSpace(each.Cause))] = true
	}
	return len(causes)
}

func describe(plan []hypothesis) string {
	question := "Run these experiments, in this order, until one explains the failure?"
	for i, each := range plan {
		question += fmt.Sprintf("\n%d. %s\n   $ %s", i+1, each.Cause, each.Experiment)
	}
	return question
}

// inDirectory is needed because the supervisor starts every command in the skill's folder.
func inDirectory(directory, command string) string {
	target := `"$(git rev-parse --show-toplevel)"`
	if directory != "" {
		target = "'" + strings.ReplaceAll(directory, "'", `'\''`) + "'"
	}
	return fmt.Sprintf("test -d %s && cd -- %[1]s || exit 125\n%s", target, command)
}

func summarize(failed []attempt) string {
	verdicts := make([]string, len(failed))
	for i, each := range failed {
		verdicts[i] = fmt.Sprintf("%s (%s)", each.Hypothesis.Cause, verdict(each.Observed))
	}
	return fmt.Sprintf("no causal chain after %d failed attempts: %s", len(failed), strings.Join(verdicts, "; "))
}

func verdict(observed skill.CommandResult) string {
	switch {
	case observed.OK():
		return "true, but it does not explain the symptom"
	case observed.ExitCode == 1:
		return "disproved"
	case observed.TimedOut:
		return "not tested: the experiment timed out"
	default:
		return fmt.Sprintf("not tested: the experiment exited with %d", observed.ExitCode)
	}
}
