package skill

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"sync"
)

// Context is a skill's only way to the world. Use it from one goroutine: operations replay by
// their order. [Context.RunCommands] runs commands in parallel.
type Context struct {
	// Held while waiting and while ending, so that no other goroutine gets an operation past either.
	mutex        sync.Mutex
	journal      journal
	answered     int
	requirements []requirement
	versions     sync.Map
	// token marks our lines on stdout. It is empty when the supervisor does not stream.
	token     string
	responses *bufio.Reader
}

func openContext() *Context {
	path := os.Getenv("YIELD_JOURNAL")
	if path == "" {
		fail("this program is a skill; start it with: trueup skill run <its folder>")
	}
	c := &Context{token: os.Getenv("TRUEUP_STREAM"), responses: bufio.NewReader(os.Stdin)}
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &c.journal)
	}
	if err != nil {
		fail("cannot read the journal %s: %v", path, err)
	}
	return c
}

// perform returns an operation's result, from the journal or else from the supervisor.
func (c *Context) perform(kind, id string, payload any, schema Schema) json.RawMessage {
	if len(schema) > 0 && !json.Valid(schema) {
		fail("the schema of %q is not JSON", id)
	}
	asked := request{ID: id, Kind: kind, Payload: encode(fmt.Sprintf("the request %q", id), payload), OutputSchema: schema}
	c.mutex.Lock()
	defer c.mutex.Unlock()

	var answer response
	if c.replaying() {
		entry := c.journal.Entries[c.answered]
		if !entry.Request.matches(asked) {
			c.diverge(&asked, "the program made another request than the one in the log")
		}
		answer = entry.Response
	} else {
		answer = c.await(asked)
	}
	if answer.Status != "completed" {
		fail("the response to %q has the status %q, so it has no result", id, answer.Status)
	}
	c.answered++
	return answer.Result
}

func (c *Context) replaying() bool { return c.answered < len(c.journal.Entries) }

func (c *Context) await(asked request) (answer response) {
	sequence := c.answered + 1
	c.emit("request", "envelope", object{
		"protocol": "yield.v1",
		"run_id":   c.journal.RunID,
		"skill":    c.journal.Skill,
		"sequence": sequence,
		"request":  asked,
	})
	if c.token == "" {
		os.Exit(0)
	}
	line, err := c.responses.ReadBytes('\n')
	if err != nil {
		os.Exit(0)
	}
	if err := json.Unmarshal(line, &answer); err != nil {
		fail("cannot read the response to %q: %v", asked.ID, err)
	}
	if answer.Sequence != sequence || answer.RequestID != asked.ID {
		fail("got a response to %q (%d) while waiting for %q (%d)", answer.RequestID, answer.Sequence, asked.ID, sequence)
	}
	c.journal.Pending = nil
	return answer
}

// predatesMarker reports whether the run has gone past this point without the version marker id.
func (c *Context) predatesMarker(id string) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	next := c.journal.Pending
	if c.replaying() {
		next = &c.journal.Entries[c.answered].Request
	}
	return next != nil && !next.isMarker(id)
}

func (c *Context) record(checked requirement) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.requirements = append(c.requirements, checked)
	if !checked.Passed {
		c.exit(terminal{Status: "requirement_failed", Reason: checked.Claim})
	}
}

func (c *Context) finish(ending terminal) {
	c.mutex.Lock()
	c.exit(ending)
}

func (c *Context) exit(ending terminal) {
	if c.replaying() {
		c.diverge(nil, fmt.Sprintf("the program ended (%s) before a request that is in the log", ending.Status))
	}
	c.emit("terminal", "terminal", ending)
	os.Exit(0)
}

// diverge reports that the program made the request got, or none, in place of the next entry's.
func (c *Context) diverge(got *request, detail string) {
	expected := c.journal.Entries[c.answered].Request
	report := divergence{Sequence: c.answered + 1, ExpectedDigest: expected.digest(), GotDigest: digest(nil), Detail: detail}
	if got != nil {
		report.GotDigest = got.digest()
	}
	// Yield's supervisor, which does not stream, refuses keys that it does not know.
	if c.token != "" {
		report.Expected, report.Got = &expected, got
	}
	c.emit("diverged", "divergence", report)
	os.Exit(0)
}

// The real stdout, even if the skill later points os.Stdout elsewhere.
var stdout = os.Stdout

func (c *Context) emit(outputType, key string, body any) {
	output := object{"type": outputType, key: body}
	if len(c.requirements) > 0 {
		output["requirements"] = c.requirements
	}
	prefix := ""
	if c.token != "" {
		prefix = "\n" + c.token
	}
	if _, err := fmt.Fprintf(stdout, "%s%s\n", prefix, encode("the output", output)); err != nil {
		fail("cannot write to the supervisor: %v", err)
	}
}

// fail exits rather than panics, which a skill could recover from.
func fail(format string, values ...any) {
	fmt.Fprintf(os.Stderr, "trueup skill: "+format+"\n", values...)
	os.Exit(2)
}
