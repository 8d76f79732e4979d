# What the runner tells a seat in any game. A scenario can replace any line under its own `words`.
no_move: "That was no move. End your turn by calling one of these tools: {tools}."
turn_is_over: Your turn is over, so this call did nothing.
no_tools: There are no tools now. Reply in words.
unknown_tool: "There is no tool {name} now. The tools are: {known}."
unknown_argument: "There is no argument {name}. The arguments are: {known}."
missing_argument: The argument {name} is missing.
wrong_type: "{name} must be of the type {type}."
out_of_range: "{name} must be from {least} to {most}."
not_an_option: "{name} must be one of: {options}."
rewrite: Your message was held back, and nothing was sent or done. {reasons} Write it again.
