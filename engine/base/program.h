#pragma once

// What only a program of Kiln's own may do. The library leaves its host's process as it is.

namespace kiln {

// For the start of main(). `name` is what process lists call it.
void set_up_program(const char* name);

// Whether standard error is a terminal that understands escape sequences.
bool errors_go_to_terminal();

// Gives the heap's free memory back to the system.
void trim_heap();

}  // namespace kiln
