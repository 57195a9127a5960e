package skill

import (
	"bytes"
	"encoding/json"
)

// The yield.v1 messages, with trueup's extensions.

type request struct {
	ID           string          `json:"id"`
	Kind         string          `json:"kind"`
	Payload      json.RawMessage `json:"payload"`
	OutputSchema json.RawMessage `json:"output_schema,omitempty"`
}

type response struct {
	Sequence  int             `json:"sequence"`
	RequestID string          `json:"request_id"`
	Status    string          `json:"status"`
	Result    json.RawMessage `json:"result"`
}

type journal struct {
	RunID   string          `json:"run_id"`
	Skill   json.RawMessage `json:"skill"`
	Entries []struct {
		Request  request  `json:"request"`
		Response response `json:"response"`
	} `json:"entries"`
	Pending *request `json:"pending"`
}

type requirement struct {
	Claim          string `json:"claim"`
	Passed         bool   `json:"passed"`
	EvidenceDigest string `json:"evidence_digest,omitempty"`
}

type terminal struct {
	Status string          `json:"status"`
	Result json.RawMessage `json:"result,omitempty"`
	Reason string          `json:"reason,omitempty"`
}

type divergence struct {
	Sequence       int      `json:"sequence"`
	ExpectedDigest string   `json:"expected_digest"`
	GotDigest      string   `json:"got_digest"`
	Detail         string   `json:"detail"`
	Expected       *request `json:"expected,omitempty"`
	Got            *request `json:"got,omitempty"`
}

func (r request) digest() string {
	parts := [][]byte{[]byte(r.Kind), []byte(r.ID), canonical(r.Payload), canonical(r.OutputSchema)}
	return digest(bytes.Join(parts, []byte{0}))
}

func (r request) isMarker(id string) bool {
	var payload struct{ What string }
	return r.Kind == "observe" && r.ID == id && json.Unmarshal(r.Payload, &payload) == nil && payload.What == "version"
}

// matches ignores a version marker's `latest`, which grows with each edit to the skill.
func (r request) matches(other request) bool {
	return r.digest() == other.digest() || r.isMarker(other.ID) && other.isMarker(r.ID)
}
