#pragma once

#include "UObject/Object.h"

class UWorld : public UObject {}; // Bridge McpAutomationBridgeHelpers.h:944
