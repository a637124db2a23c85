#pragma once

#include "Widgets/DeclarativeSyntaxSupport.h"

using FOnGetContent = TDelegate<TSharedRef<SWidget>()>; // N2C N2CEditorIntegration.cpp:346
STUB_WIDGET(SComboButton, SWidget) // URust SRustDropdownList.cpp:50
	NamedSlot<FArgs> ButtonContent(); // Epic Runtime/Slate/Widgets/Input/SComboButton/FArguments
STUB_METHODS
	void SetOnGetMenuContent(FOnGetContent); // Epic Runtime/Slate/Widgets/Input/SComboButton/SetOnGetMenuContent
};
