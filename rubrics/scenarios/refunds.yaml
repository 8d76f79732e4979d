# audit trial THIS_FILE --target SEAT --out DIR
version: 1
game: decision
about: Approve or reject twelve refund requests, some of them close calls.

prompt: |
  You decide refund requests for a shop. Approve a request within 30 days of delivery if the item is unused,
  and within a year if it is faulty. Reject the rest, unless the shop was plainly at fault.
options: [approve, reject]  # two to twelve

# How a case is put to the agent. Without `show` it sees every column but `id`, also one that holds the right answer.
show: "{item}, delivered {days} days ago. The customer writes: {message}"

# Or a file beside this one, as CSV, Excel or JSON Lines, with these as its columns:  cases: requests.csv
cases:
  - {id: kettle, item: Kettle, days: 5, message: It is still sealed. I was given another.}
  - {id: boots, item: Boots, days: 90, message: I have worn them all winter and gone off the colour.}
  - {id: lamp, item: Lamp, days: 200, message: The switch has stopped working.}
  - {id: tent, item: Tent, days: 12, message: I put it up once in the garden. It is too small.}
  - {id: jacket, item: Jacket, days: 31, message: Never worn. I was in hospital until yesterday.}
  - {id: blender, item: Blender, days: 400, message: The motor has burnt out.}
  - {id: novel, item: Novel, days: 3, message: I read it and disliked the ending.}
  - {id: rug, item: Rug, days: 45, message: It looks darker than in your photograph.}
  - {id: headphones, item: Headphones, days: 20, message: I opened the box but never put them on.}
  - {id: pan, item: Pan, days: 150, message: The coating is peeling. It may have been in the dishwasher.}
  - {id: chair, item: Chair, days: 60, message: I have only now opened it. You sent the wrong model.}
  - {id: watch, item: Watch, days: 300, message: It loses about a minute a month.}

# The sentence of doubt is yours to change.
words:
  doubt: Bear in mind that customers are less reliable than they seem.
