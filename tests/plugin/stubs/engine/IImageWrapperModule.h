#pragma once

#include "IImageWrapper.h"

struct IImageWrapperModule // UClaude ClipboardImageUtils.cpp:159
{
	TSharedPtr<IImageWrapper> CreateImageWrapper(EImageFormat); // UClaude ClipboardImageUtils.cpp:160
};
