#pragma once

#include <string>
#include <vector>

#include "Model/AcpClient.h"

namespace Acp
{
struct FSlashCommand
{
	std::string Name;
	std::string Description;
	std::string Hint;
};

struct FDraft
{
	std::string Text;
	std::vector<FAttachment> Attachments;
};

// The prompt that the user is writing. It outlives the tab and the agent.
class FComposer
{
public:
	const FDraft& Current() const { return Draft; }
	// Changes when the text was set from here, so that the text box has to take it.
	uint32_t TextRevision() const { return Revision; }
	bool IsBlank() const;

	// What the user typed.
	void Edit(std::string Text);
	// Replaces an attachment with the same path.
	void Attach(FAttachment Attachment);
	void Detach(size_t Index);

	// Empties the composer for a prompt that was accepted.
	FDraft Take();
	// Gives a prompt back, after whatever has been typed since.
	void Restore(FDraft Returned);
	// Puts the prompt that was sent last into an empty composer.
	bool Recall();

	// While only "/name" is typed: commands that start with the name, then those that contain it.
	std::vector<const FSlashCommand*> Suggest(const std::vector<FSlashCommand>& Commands) const;
	void Complete(const std::string& Name);
	void DismissSuggestions() { bDismissed = true; }

	size_t Highlighted = 0;

private:
	void Replace(std::string Text);

	FDraft Draft;
	std::string LastSent;
	uint32_t Revision = 0;
	bool bDismissed = false;
};
} // namespace Acp
