version: 1
flows:
  - name: booking
    package: "**/seats.ts"
    mutations: book*
    read: seats
    guard: { call: hasRoom, on: [seats, wanted] }
    write:
      - state: seats
        from: [seats, wanted]
layers:
  - name: site
    packages: "**/site.ts"
    may-reach: seats
  - name: seats
    packages: "**/seats.ts"
