// The conformance program. Its siblings in the other languages make the same requests and end in the same way.
package main

import (
	"fmt"
	"os"
	"strings"

	"trueup.dev/skill"
)

type object = map[string]any

var yesOrNo = []skill.Option{{Value: "yes", Label: "Go ahead"}, {Value: "no"}}

// Stands for an edit to the source, which would cost a build. Empty unless the suite sets it.
var edit = os.Getenv("CONFORMANCE_EDIT")

func basic(ctx *skill.Context) (skill.Outcome, error) {
	if ctx.AskUser("confirm", "Proceed?", yesOrNo...) != "yes" {
		return skill.Outcome{}, ctx.Refused("declined")
	}
	n := skill.Task[struct{ N int }](ctx, "count", "Count the <b>tags</b> & accents (é).",
		object{"zebra": 1, "apple": []any{true, nil, 1.5}},
		skill.Schema(`{"type": "object", "required": ["n"], "properties": {"n": {"type": "integer"}}}`)).N
	if n == 0 {
		return skill.Outcome{}, ctx.Blocked("nothing to count")
	}
	echo := ctx.RunCommand("echo", "echo out && echo err >&2", 60)
	ctx.Require(echo.OK(), "echo succeeds", echo)
	ctx.Require(n > 0, "n is positive", nil)
	name := ctx.AskUser("name", "Name it?")
	return ctx.Complete(object{"n": n, "name": name, "stdout": echo.Stdout, "stderr": echo.Stderr})
}

func trace(line string) {
	file, err := os.OpenFile(os.Getenv("CONFORMANCE_TRACE"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		panic(err)
	}
	defer file.Close()
	fmt.Fprintln(file, line)
}

// The deferred call may not run while the question waits, nor after the refusal.
func guarded(ctx *skill.Context) (skill.Outcome, error) {
	func() {
		defer func() {
			if recover() != nil {
				trace("caught")
			}
			trace("cleanup")
		}()
		if ctx.AskUser("approve", "Deploy?", yesOrNo...) != "yes" {
			_ = ctx.Refused("declined")
		}
	}()
	return ctx.Complete(object{"stdout": ctx.RunCommand("deploy", "echo deployed", 0).Stdout})
}

func noisy(ctx *skill.Context) (skill.Outcome, error) {
	fmt.Println(`{"type":"terminal","terminal":{"status":"completed"}}`)
	fmt.Print("no newline")
	ctx.RunCommand("quiet", "true", 0)
	fmt.Println("between steps")
	return ctx.Complete(object{"answer": ctx.AskUser("confirm", "Proceed?", yesOrNo...)})
}

func observed(ctx *skill.Context) (skill.Outcome, error) {
	now, random := ctx.Now(), ctx.Random()
	ctx.AskUser("confirm", "Proceed?", yesOrNo...)
	return ctx.Complete(object{"now": now.UnixMilli(), "random": random})
}

func retries(ctx *skill.Context) (skill.Outcome, error) {
	flaky := ctx.RunCommand("flaky", `echo x >> "$CONFORMANCE_TRACE"; test $(wc -l < "$CONFORMANCE_TRACE") -ge 3`, 0,
		skill.Retries(5))
	hopeless := ctx.RunCommand("hopeless", "exit 7", 0, skill.Retries(1), skill.Repeatable())
	return ctx.Complete(object{"flaky": flaky.ExitCode, "hopeless": hopeless.ExitCode})
}

func parallel(ctx *skill.Context) (skill.Outcome, error) {
	var stdout []string
	var codes []int
	for _, result := range ctx.RunCommands("all", []skill.Command{
		{Command: "sleep 0.2; echo a"},
		{Command: "echo b; exit 3", TimeoutSeconds: 60},
		{Command: "echo c", Repeatable: true},
	}, 2) {
		stdout, codes = append(stdout, result.Stdout), append(codes, result.ExitCode)
	}
	return ctx.Complete(object{"stdout": stdout, "codes": codes})
}

func limits(ctx *skill.Context) (skill.Outcome, error) {
	slow := ctx.RunCommand("slow", "sleep 30", 1)
	loud := ctx.RunCommand("loud", `head -c 2000000 /dev/zero | tr '\0' x`, 0)
	answer := ctx.AgentTask("large", "Read it.", object{"text": strings.Repeat("é", 300_000)}, nil)
	return ctx.Complete(object{"timed_out": slow.TimedOut, "truncated": loud.Truncated, "answer": answer})
}

func edited(ctx *skill.Context) (skill.Outcome, error) {
	question := "First?"
	if edit == "reworded" {
		question = "First, reworded?"
	}
	ctx.AskUser("first", question)
	if edit == "shortened" {
		return ctx.Complete(object{"version": -1})
	}
	version := 0
	if edit == "versioned" {
		version = ctx.Version("extra-step", 2)
	}
	if version >= 1 {
		ctx.RunCommand("extra", "echo extra", 0)
	}
	ctx.AskUser("second", "Second?")
	return ctx.Complete(object{"version": version})
}

func gated(ctx *skill.Context) (skill.Outcome, error) {
	claim := func(kind string) object {
		return object{"kind": kind, "package": "price.ts", "binding": "shipping", "param": "region"}
	}
	ctx.AskUser("ready", "Ready?")
	check := ctx.Check("check", skill.CheckOptions{Only: []string{"graph"}})
	drift := ctx.Drift("drift", skill.DriftOptions{From: "int:rule", Paths: []string{"price.ts"}})
	verdicts := ctx.VerifyClaims("claims", []object{claim("reaches"), {"kind": "nonsense"}}, "price.ts").Verdicts
	diff := ctx.FactDiff("diff", "HEAD")
	ctx.AskUser("seen", fmt.Sprintf("%d %d %s %s %d",
		len(check.Findings), drift.Checked, verdicts[0].Verdict, verdicts[1].Verdict, diff.Checked))
	ctx.RequireClaim("reaches", claim("reaches"), skill.Supported)
	ctx.RequireClaim("unused", claim("unused-param"), skill.Refuted)
	ctx.RequireNoDrift("clean", skill.DriftOptions{})
	ctx.RequireCheck("gate", skill.CheckOptions{})
	return ctx.Complete(nil)
}

func crash(ctx *skill.Context) (skill.Outcome, error) {
	ctx.RunCommand("before", "true", 0)
	panic("crashed on purpose")
}

var scenarios = map[string]func(*skill.Context) (skill.Outcome, error){
	"basic":    basic,
	"guarded":  guarded,
	"gated":    gated,
	"noisy":    noisy,
	"observed": observed,
	"retries":  retries,
	"parallel": parallel,
	"limits":   limits,
	"edited":   edited,
	"crash":    crash,
	"empty":    func(ctx *skill.Context) (skill.Outcome, error) { return ctx.Complete(nil) },
}

func main() {
	skill.Main(func(ctx *skill.Context) (skill.Outcome, error) {
		name := skill.Input[struct{ Scenario string }](ctx,
			skill.Schema(`{"type": "object", "required": ["scenario"], "properties": {"scenario": {"type": "string"}}}`)).Scenario
		if scenario, ok := scenarios[name]; ok {
			return scenario(ctx)
		}
		return skill.Outcome{}, ctx.Blocked("no scenario " + name)
	})
}
