package skill

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
)

type object = map[string]any

func encode(what string, value any) json.RawMessage {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		fail("%s cannot be written as JSON: %v", what, err)
	}
	return bytes.TrimSpace(text.Bytes())
}

// decode goes through the canonical text because a schema's "integer" admits 2.0, and Go's int does not.
func decode[T any](id string, result json.RawMessage) (value T) {
	if err := json.Unmarshal(canonical(result), &value); err != nil {
		fail("the result of %q does not fit %T: %v; make the type and its schema agree", id, value, err)
	}
	return value
}

// canonical gives equal values one spelling, whatever their key order, escapes and number format.
func canonical(text json.RawMessage) json.RawMessage {
	if len(text) == 0 {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		fail("%s is not JSON: %v", text, err)
	}
	return encode("a value", normalizeNumbers(value))
}

func normalizeNumbers(value any) any {
	switch value := value.(type) {
	case object:
		for key, item := range value {
			value[key] = normalizeNumbers(item)
		}
	case []any:
		for i, item := range value {
			value[i] = normalizeNumbers(item)
		}
	case json.Number:
		// Integers keep their digits, which a float64 would round above 2^53.
		if number, err := value.Float64(); err == nil && number == 0 {
			return 0
		} else if err == nil && strings.ContainsAny(value.String(), ".eE") {
			return number
		}
	}
	return value
}

func digest(text []byte) string {
	return fmt.Sprintf("sha256:%x", sha256.Sum256(text))
}
