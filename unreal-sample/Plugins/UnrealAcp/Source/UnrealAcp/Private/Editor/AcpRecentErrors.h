#pragma once

#include "CoreMinimal.h"
#include "Misc/OutputDevice.h"

#include <deque>
#include <mutex>

#include "Model/AcpHost.h"

// Keeps the last errors of the editor's log, which any thread may write to.
class FAcpRecentErrors final : public FOutputDevice
{
public:
	virtual void Serialize(const TCHAR* Line, ELogVerbosity::Type Verbosity, const FName& Category) override;
	virtual bool CanBeUsedOnAnyThread() const override { return true; }
	virtual bool CanBeUsedOnMultipleThreads() const override { return true; }

	// The newest first.
	Acp::TSample<std::string> Sample() const;

private:
	mutable std::mutex Guard;
	std::deque<std::string> Lines;
};
