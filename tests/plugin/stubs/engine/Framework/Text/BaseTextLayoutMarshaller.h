#pragma once

#include "Framework/Text/TextLayout.h"

class ITextLayoutMarshaller // Epic Runtime/Slate/ITextLayoutMarshaller
{
public:
	virtual ~ITextLayoutMarshaller(); // Epic Runtime/Slate/ITextLayoutMarshaller
	virtual void SetText(const FString&, FTextLayout&) = 0; // Epic Runtime/Slate/FPlainTextLayoutMarshaller
	virtual void GetText(FString&, const FTextLayout&) = 0; // Epic Runtime/Slate/ITextLayoutMarshaller
};
class FBaseTextLayoutMarshaller : public ITextLayoutMarshaller // Epic Runtime/Slate/FBaseTextLayoutMarshaller
{
public:
	void MakeDirty(); // Epic Runtime/Slate/FBaseTextLayoutMarshaller
};
