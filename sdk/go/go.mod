module trueup.dev/skill

go 1.21
