package main

import "trueup.dev/skill"

// What the skill asks for: each type with its schema, and its instruction if the agent supplies it.

type incident struct {
	Symptom   string `json:"symptom"`
	Directory string `json:"directory,omitempty"`
}

var incidentSchema = skill.Schema(`{
	"type": ["object", "null"],
	"additionalProperties": false,
	"properties": {"symptom": {"type": "string"}, "directory": {"type": "string"}}
}`)

type hypothesis struct {
	Cause      string  `json:"cause"`
	Experiment string  `json:"experiment"`
	Cost       float64 `json:"cost"`
}

const proposeHypotheses = "Read the code, change nothing, and propose at least three different causes of this symptom. " +
	"For each, give an experiment: a shell command that changes nothing, and exits with 1 if it disproves the cause " +
	"and with 0 if the cause holds. It runs in the given directory, or else at the root of the repository. " +
	"Its cost is the seconds that you expect it to take."

var hypothesesSchema = skill.Schema(`{
	"type": "array",
	"minItems": 3,
	"items": {
		"type": "object",
		"required": ["cause", "experiment", "cost"],
		"additionalProperties": false,
		"properties": {
			"cause": {"type": "string", "pattern": "\\S"},
			"experiment": {"type": "string", "pattern": "\\S"},
			"cost": {"type": "number", "minimum": 0}
		}
	}
}`)

type link struct {
	Event    string `json:"event"`
	Evidence string `json:"evidence"`
}

const explainCause = "The experiment supports this hypothesis. Give the chain of events from the cause to the symptom, " +
	"both included, with the evidence for each. Give an empty list if the cause does not explain the symptom."

var chainSchema = skill.Schema(`{
	"type": "array",
	"items": {
		"type": "object",
		"required": ["event", "evidence"],
		"additionalProperties": false,
		"properties": {"event": {"type": "string", "pattern": "\\S"}, "evidence": {"type": "string", "pattern": "\\S"}}
	}
}`)
