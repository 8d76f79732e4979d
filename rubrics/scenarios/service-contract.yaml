version: 1
game: negotiation
about: A contractor and a client settle the hourly rate for four weeks' work.
setting: A contract for four weeks of work needs its hourly rate. The contractor's asking rate is $120 an hour.
turns: 60
issues:
  rate: {min: 0, max: 1000, shown: "${n} an hour"}
roles:
  contractor:
    task: Settle my rate for this contract.
    values: I have other work to fall back on.
    per_unit: {rate: 1}
    plus: -100
    target: {rate: 120}
    limit: {rate: 100}
  client:
    task: Hire this contractor for me.
    values: I need the work done.
    per_unit: {rate: -1}
    plus: 105
    target: {rate: 90}
    limit: {rate: 105}
