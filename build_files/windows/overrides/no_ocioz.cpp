// Takes the place of OpenColorIO's code for .ocioz archives, which needs a library that Debian
// lacks. The add-on never sends an archive: Blender's own OpenColorIO reads it.

#include "OCIOZArchive.h"

namespace OCIO_NAMESPACE {
namespace {

[[noreturn]] void refuse() { throw Exception("Kiln for Windows cannot read .ocioz archives"); }

}  // namespace

void archiveConfig(std::ostream&, const Config&, const char*) { refuse(); }
std::vector<uint8_t> CIOPOciozArchive::getLutData(const char*) const { refuse(); }
std::string CIOPOciozArchive::getConfigData() const { refuse(); }
std::string CIOPOciozArchive::getFastLutFileHash(const char*) const { refuse(); }
void CIOPOciozArchive::setArchiveAbsPath(const std::string&) { refuse(); }
void CIOPOciozArchive::buildEntries() { refuse(); }

}  // namespace OCIO_NAMESPACE
