limit: 50
mode: no
