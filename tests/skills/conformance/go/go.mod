module conformance

go 1.21

require trueup.dev/skill v0.0.0

replace trueup.dev/skill => ../../../../sdk/go
