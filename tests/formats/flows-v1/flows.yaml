version: 1
flows:
  - name: spend
    package: Bank/*
    mutations: [withdraw, pay_*]
    read: balance
    guard: { call: is_short, gives: false, on: amount }
    write:
      - state: balance
        from: [balance, amount]
      - state: audit
        optional: true
    other-writes: allowed
  - name: set-limit
    package: [Bank/Admin]
    mutations: set_limit
    guard: is_admin
    write: limit
layers:
  - name: web
    packages: [Web]
    may-reach: [bank]
  - name: bank
    packages: Bank/*
