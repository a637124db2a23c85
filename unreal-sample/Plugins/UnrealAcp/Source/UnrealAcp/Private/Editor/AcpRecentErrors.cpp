#include "Editor/AcpRecentErrors.h"

#include "Editor/AcpStrings.h"

void FAcpRecentErrors::Serialize(const TCHAR* Line, ELogVerbosity::Type Verbosity, const FName& Category)
{
	if (Verbosity != ELogVerbosity::Error)
	{
		return;
	}
	// Whole, since the library must see all of a secret to redact it. It cuts the line afterwards.
	std::string Entry = AcpToUtf8(Category.ToString()) + ": " + AcpToUtf8(FString(Line));
	constexpr size_t MostBytes = 64 * 1024;
	const std::lock_guard<std::mutex> Lock(Guard);
	if (Entry.size() <= MostBytes && (Lines.empty() || Lines.front() != Entry))
	{
		Lines.push_front(std::move(Entry));
	}
	if (Lines.size() > Acp::TSample<std::string>::Limit)
	{
		Lines.pop_back();
	}
}

Acp::TSample<std::string> FAcpRecentErrors::Sample() const
{
	const std::lock_guard<std::mutex> Lock(Guard);
	return {{Lines.begin(), Lines.end()}, Lines.size()};
}
