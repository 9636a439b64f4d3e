// Has the functions of Open Image Denoise, and only notes which GPU it is asked for.

#define DOES_NOTHING(name) \
  void* name() { return nullptr; }

#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

int asked_ordinal = -1;

void* oidnNewCUDADevice(const int* ordinals, void* const* /*streams*/, int /*count*/) {
  asked_ordinal = ordinals[0];
  return nullptr;
}
int oidnGetDeviceError() { return 0; }

DOES_NOTHING(oidnNewDevice)
DOES_NOTHING(oidnCommitDevice)
DOES_NOTHING(oidnSetDeviceBool)
DOES_NOTHING(oidnGetDeviceInt)
DOES_NOTHING(oidnReleaseDevice)
DOES_NOTHING(oidnNewBuffer)
DOES_NOTHING(oidnWriteBuffer)
DOES_NOTHING(oidnReadBuffer)
DOES_NOTHING(oidnReleaseBuffer)
DOES_NOTHING(oidnNewFilter)
DOES_NOTHING(oidnSetFilterImage)
DOES_NOTHING(oidnSetSharedFilterImage)
DOES_NOTHING(oidnSetFilterBool)
DOES_NOTHING(oidnSetFilterInt)
DOES_NOTHING(oidnSetFilterFloat)
DOES_NOTHING(oidnSetFilterProgressMonitorFunction)
DOES_NOTHING(oidnCommitFilter)
DOES_NOTHING(oidnExecuteFilter)
DOES_NOTHING(oidnReleaseFilter)
}
// NOLINTEND(readability-identifier-naming)
#pragma GCC visibility pop
