package skill

import "fmt"

// Command is a shell command for the supervisor to run in the skill's folder.
type Command struct {
	Command string `json:"command"`
	// TimeoutSeconds is the supervisor's default when 0.
	TimeoutSeconds int `json:"timeout_seconds,omitempty"`
	// Repeatable says that the command is safe to run again after an interruption.
	Repeatable bool `json:"repeatable,omitempty"`
}

// CommandResult is what the supervisor saw a command do.
type CommandResult struct {
	// ExitCode is -1 after a signal or a timeout.
	ExitCode int    `json:"exit_code"`
	Stdout   string `json:"stdout"`
	Stderr   string `json:"stderr"`
	TimedOut bool   `json:"timed_out,omitempty"`
	// Truncated says that only the head and tail of a long output are here.
	Truncated bool `json:"truncated,omitempty"`
}

// OK reports whether the command exited with 0.
func (r CommandResult) OK() bool { return r.ExitCode == 0 }

// CommandOption changes how [Context.RunCommand] runs its command.
type CommandOption func(*commandSettings)

type commandSettings struct {
	command Command
	retries int
}

// Repeatable declares a command safe to run again after an interruption.
func Repeatable() CommandOption {
	return func(s *commandSettings) { s.command.Repeatable = true }
}

// Retries runs a failing command up to n more times, as id#2, id#3 and so on.
func Retries(n int) CommandOption {
	return func(s *commandSettings) { s.retries = n }
}

// RunCommand has the supervisor run a command. A timeout of 0 is the supervisor's default.
func (c *Context) RunCommand(id, command string, timeoutSeconds int, options ...CommandOption) CommandResult {
	settings := commandSettings{command: Command{Command: command, TimeoutSeconds: timeoutSeconds}}
	for _, option := range options {
		option(&settings)
	}
	run := func(id string) CommandResult {
		return decode[CommandResult](id, c.perform("run_command", id, settings.command, nil))
	}
	result := run(id)
	for retry := 1; retry <= settings.retries && !result.OK(); retry++ {
		result = run(fmt.Sprintf("%s#%d", id, retry+1))
	}
	return result
}

// RunCommands runs commands in parallel, at most limit at a time (0 leaves that to the
// supervisor), and returns their results in the order given.
func (c *Context) RunCommands(id string, commands []Command, limit int) []CommandResult {
	// A nil slice would be sent as null.
	payload := object{"commands": append([]Command{}, commands...)}
	if limit > 0 {
		payload["limit"] = limit
	}
	return decode[[]CommandResult](id, c.perform("run_commands", id, payload, nil))
}
