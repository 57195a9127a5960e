// Package skill is the Go SDK for trueup's resumable skills.
//
// A skill is a function that runs again from the top whenever its run resumes. Each operation
// returns its recorded answer or waits for a new one, so the function must be deterministic:
// it reaches files, the clock and the network only through its [Context].
//
// Waiting and stopping end the process at once. Deferred calls do not run, so neither defer nor
// recover can carry a program past an approval.
package skill

import (
	"encoding/json"
	"time"
)

// Schema is the text of a JSON Schema. A nil Schema accepts any JSON.
type Schema = json.RawMessage

// Option is one allowed answer to a question.
type Option struct {
	Value string `json:"value"`
	Label string `json:"label,omitempty"`
}

// Outcome is the result of a completed skill. [Context.Complete] makes one.
type Outcome struct {
	result    any
	completed bool
}

// Main runs program under the supervisor and never returns. An error from program is a crash:
// nothing is logged, and the run can be resumed once the cause is fixed.
func Main(program func(*Context) (Outcome, error)) {
	ctx := openContext()
	outcome, err := program(ctx)
	if err != nil {
		fail("%v", err)
	}
	if !outcome.completed {
		fail("the skill returned without an outcome; end it with `return ctx.Complete(result)`")
	}
	ctx.finish(terminal{Status: "completed", Result: encode("the result", outcome.result)})
}

// AskUser asks the person a question. With options, the answer is one of their values.
func (c *Context) AskUser(id, question string, options ...Option) string {
	payload, value := object{"question": question}, object{"type": "string"}
	if len(options) > 0 {
		values := make([]string, len(options))
		for i, option := range options {
			values[i] = option.Value
		}
		payload["options"], value["enum"] = options, values
	}
	schema := encode(id, object{
		"type":                 "object",
		"required":             []string{"value"},
		"additionalProperties": false,
		"properties":           object{"value": value},
	})
	return decode[Option](id, c.perform("ask_user", id, payload, schema)).Value
}

// AgentTask hands work to the coding agent, and returns its answer, which fits schema.
// context is any JSON that the agent should see, or nil. [Task] also decodes the answer.
func (c *Context) AgentTask(id, instruction string, context any, schema Schema) json.RawMessage {
	payload := object{"instruction": instruction}
	if context != nil {
		payload["context"] = context
	}
	return c.perform("agent_task", id, payload, schema)
}

// Task is [Context.AgentTask] with the answer decoded into T.
func Task[T any](c *Context, id, instruction string, context any, schema Schema) T {
	return decode[T](id, c.AgentTask(id, instruction, context, schema))
}

// Input returns the run's --input, or null, after the supervisor has checked it against schema.
func (c *Context) Input(schema Schema) json.RawMessage {
	return c.perform("observe", "input", object{"what": "input"}, schema)
}

// Input is [Context.Input] decoded into T. No input gives T's zero value.
func Input[T any](c *Context, schema Schema) T {
	return decode[T]("input", c.Input(schema))
}

// Now returns the time, in UTC, at which the run first reached this call.
func (c *Context) Now() time.Time {
	return decode[time.Time]("now", c.perform("observe", "now", object{"what": "time"}, nil))
}

// Random returns a recorded random number in [0, 1).
func (c *Context) Random() float64 {
	return decode[float64]("random", c.perform("observe", "random", object{"what": "random"}, nil))
}

// Version marks an edit to the skill. A run that passed this point before the marker existed
// gets 0. Any other gets the value that latest had when the run first came here.
func (c *Context) Version(id string, latest int) int {
	// Asked again further on, a marker must not switch an old run to the new code halfway.
	if known, ok := c.versions.Load(id); ok {
		return known.(int)
	}
	version := 0
	if !c.predatesMarker(id) {
		version = decode[int](id, c.perform("observe", id, object{"what": "version", "latest": latest}, nil))
	}
	c.versions.Store(id, version)
	return version
}

// Require records a claim, and ends the run unless ok. evidence, if not nil, is logged as a digest.
func (c *Context) Require(ok bool, claim string, evidence any) {
	checked := requirement{Claim: claim, Passed: ok}
	if evidence != nil {
		checked.EvidenceDigest = digest(canonical(encode(claim, evidence)))
	}
	c.record(checked)
}

// Complete makes the outcome to return from the skill: `return ctx.Complete(result)`.
func (c *Context) Complete(result any) (Outcome, error) {
	return Outcome{result: result, completed: true}, nil
}

// Blocked ends the run because it cannot go on. It never returns; its result is there so that
// `return skill.Outcome{}, ctx.Blocked(reason)` compiles.
func (c *Context) Blocked(reason string) error {
	c.finish(terminal{Status: "blocked", Reason: reason})
	return nil
}

// Refused ends the run because it must not go on. Like [Context.Blocked], it never returns.
func (c *Context) Refused(reason string) error {
	c.finish(terminal{Status: "refused", Reason: reason})
	return nil
}

// Retry calls try with 1, 2, … up to attempts, until it reports success. It returns what the
// last call returned.
func Retry[T any](attempts int, try func(attempt int) (T, bool)) (value T, ok bool) {
	for attempt := 1; attempt <= attempts && !ok; attempt++ {
		value, ok = try(attempt)
	}
	return value, ok
}
