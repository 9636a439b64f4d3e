#pragma once

namespace kiln {

const char* version();
const char* revision();  // The commit that was built, with "-dirty" after changes, or "unknown".

}  // namespace kiln
