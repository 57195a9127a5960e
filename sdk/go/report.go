package skill

import "encoding/json"

// Report is what the supervisor found out about the repository that the run is for.
type Report struct {
	// OK is never true of what could not run, or judged nothing.
	OK      bool   `json:"ok"`
	Summary string `json:"summary"`
	// Checked is how many things were judged.
	Checked int `json:"checked"`
	// Findings are the first 50 of Check or Drift, as `trueup check --json` has them. The key
	// "fails" is false for a warning.
	Findings []map[string]any `json:"findings"`
	// Verdicts has one for each claim, in order, unless there is an Error.
	Verdicts []ClaimVerdict `json:"verdicts"`
	// Omitted is how many findings, or entries of the diff, were left out.
	Omitted int `json:"omitted,omitempty"`
	// Diff is as `trueup facts diff --json` has it.
	Diff json.RawMessage `json:"diff,omitempty"`
	// Standards has a digest of each thing that could be loosened in place of fixing the code.
	Standards map[string]string `json:"standards,omitempty"`
	Error     *ReportError      `json:"error,omitempty"`
}

// ReportError says why something could not run.
type ReportError struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Hint    string `json:"hint"`
}

// Verdict is how a claim was judged.
type Verdict string

// The verdicts. Invalid is for what is not a claim, so that nothing was judged.
const (
	Supported   Verdict = "supported"
	Refuted     Verdict = "refuted"
	NotProvable Verdict = "not-provable"
	Invalid     Verdict = "invalid"
)

// ClaimVerdict is one claim with its verdict.
type ClaimVerdict struct {
	Claim   json.RawMessage `json:"claim"`
	Verdict Verdict         `json:"verdict"`
	Summary string          `json:"summary"`
	Witness []string        `json:"witness"`
}

// CheckOptions changes what [Context.Check] judges. The zero value is a plain `trueup check`.
type CheckOptions struct {
	// Only names parts: graph, facts, skills or agent.
	Only []string `json:"only,omitempty"`
	// Since keeps only what has come since this git ref.
	Since string `json:"since,omitempty"`
	// EvidenceOf names beliefs whose evidence must hold even if their code has not drifted.
	EvidenceOf []string `json:"evidence_of,omitempty"`
}

// DriftOptions narrows [Context.Drift]. The zero value takes every link.
type DriftOptions struct {
	// From is a belief or a plan.
	From string `json:"from,omitempty"`
	// Paths start at the top of the repository.
	Paths []string `json:"paths,omitempty"`
}

// Check has the supervisor run `trueup check`.
func (c *Context) Check(id string, options CheckOptions) Report {
	return c.inquire(id, struct {
		What string `json:"what"`
		CheckOptions
	}{"check", options})
}

// Drift gives the links that have drifted. It runs no evidence, so none excuses a link.
func (c *Context) Drift(id string, options DriftOptions) Report {
	return c.inquire(id, struct {
		What string `json:"what"`
		DriftOptions
	}{"drift", options})
}

// VerifyClaims judges a slice of claims, or those in the file that a string names. The report is
// OK if each is supported.
func (c *Context) VerifyClaims(id string, claims any, paths ...string) Report {
	if string(encode(id, claims)) == "null" {
		claims = []any{}
	}
	return c.inquire(id, withPaths(object{"what": "claims", "claims": claims}, paths))
}

// FactDiff says how the working tree's facts differ from those of a git ref. The report is OK if
// there is a difference to read.
func (c *Context) FactDiff(id, since string, paths ...string) Report {
	return c.inquire(id, withPaths(object{"what": "fact_diff", "since": since}, paths))
}

// RequireCheck ends the run as blocked unless the check passes.
func (c *Context) RequireCheck(id string, options CheckOptions) {
	c.Require(c.Check(id, options).OK, id+": check passes", nil)
}

// RequireNoDrift ends the run as blocked if a link has drifted, or there is no link to judge.
func (c *Context) RequireNoDrift(id string, options DriftOptions) {
	c.Require(c.Drift(id, options).OK, id+": there is no drift", nil)
}

// RequireClaim ends the run as blocked unless the claim gets this verdict.
func (c *Context) RequireClaim(id string, claim any, verdict Verdict) {
	report := c.VerifyClaims(id, []any{claim})
	judged := report.Checked > 0 && report.Error == nil && len(report.Verdicts) > 0
	c.Require(judged && report.Verdicts[0].Verdict == verdict, id+": the claim is "+string(verdict), nil)
}

func (c *Context) inquire(id string, payload any) Report {
	return decode[Report](id, c.perform("observe", id, payload, nil))
}

func withPaths(payload object, paths []string) object {
	if len(paths) > 0 {
		payload["paths"] = paths
	}
	return payload
}
