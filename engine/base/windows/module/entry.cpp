// Where Windows enters each of Kiln's modules, in place of the C runtime's entry point.

#include "engine/base/windows/api.h"

extern "C" BOOL WINAPI KILN_RUNTIME_ENTRY(HINSTANCE module, DWORD reason, void* is_exiting);

// At a program's exit, Windows kills the other threads first and destroys a library's statics
// afterwards. A thread pool, such as OpenImageIO's, would then wait for its threads for ever.
extern "C" BOOL WINAPI kiln_module_entry(HINSTANCE module, DWORD reason, void* is_exiting) {
  if (reason == DLL_PROCESS_DETACH && is_exiting != nullptr) return TRUE;
  return KILN_RUNTIME_ENTRY(module, reason, is_exiting);
}
