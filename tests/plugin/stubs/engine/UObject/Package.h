#pragma once

#include "UObject/Object.h"

class UPackage : public UObject {}; // UClaude BlueprintLoader.cpp:69
