#pragma once

#include "Framework/Text/TextLayout.h"
#include "Styling/SlateTypes.h"

struct FSlateTextRun : IRun // N2C N2CRichTextSyntaxHighlighter.cpp:246
{
	static TSharedRef<FSlateTextRun> Create(const FRunInfo&, const TSharedRef<const FString>&, const FTextBlockStyle&, const FTextRange&); // N2C N2CRichTextSyntaxHighlighter.cpp:246
};
