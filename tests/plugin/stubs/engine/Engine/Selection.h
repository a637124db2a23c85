#pragma once

#include "UObject/Object.h"

class FSelectionIterator // Cesium CesiumEditor.cpp:706
{
public:
	explicit operator bool() const; // Cesium CesiumEditor.cpp:706
	void operator++(); // Cesium CesiumEditor.cpp:706
	UObject* operator*() const; // Cesium CesiumEditor.cpp:707
};
