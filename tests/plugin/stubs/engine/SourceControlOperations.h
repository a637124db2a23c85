#pragma once

#include "ISourceControlProvider.h"

struct FCheckOut : ISourceControlOperation {}; // Cesium CesiumSourceControl.cpp:43
