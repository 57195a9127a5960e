version: 1
flows:
  - name: booking
    package: Hall/Seats
    mutations: book*
    read: seats
    guard: { call: has_room, on: [seats, wanted] }
    write:
      - state: seats
        from: [seats, wanted]
layers:
  - name: site
    packages: Hall/Site
    may-reach: seats
  - name: seats
    packages: Hall/Seats
