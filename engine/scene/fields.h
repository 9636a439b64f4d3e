#pragma once

// The field list of each record of items.h, with the ranges that kiln.h gives.

#include "engine/scene/items.h"
#include "engine/scene/limits.h"
#include "engine/scene/record.h"

// It needs those above.
#include "engine/scene/fields.generated.h"
