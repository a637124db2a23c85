#include "Editor/AcpPreferences.h"

void UAcpPreferences::PostEditChangeProperty(FPropertyChangedEvent& Change)
{
	Super::PostEditChangeProperty(Change);
	if (OnEdited)
	{
		OnEdited();
	}
}
