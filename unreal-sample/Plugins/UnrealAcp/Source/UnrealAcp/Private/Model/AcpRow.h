#pragma once

#include <memory>
#include <string>
#include <vector>

#include "Model/AcpBody.h"
#include "Model/AcpPolicy.h"

namespace Acp
{
// More kinds of row, after the library's.
constexpr uint32_t RowFixed = 128;
constexpr uint32_t RowOutput = 129;
constexpr uint32_t RowChanges = 130;

struct FPlanStep
{
	std::string Text;
	uint32_t Progress = ACP_PROGRESS_PENDING;
};

struct FChangedFile
{
	std::string Path;
	uint32_t Kind = ACP_CHANGE_MODIFIED;
	uint32_t Undoability = ACP_UNDOABLE_YES;
	uint32_t Added = 0;
	uint32_t Removed = 0;
};

// What few rows have.
struct FRowExtras
{
	std::vector<FLink> Locations;
	std::vector<std::shared_ptr<FPicture>> Pictures;
	// Its bytes are still being copied.
	std::shared_ptr<FPicture> Arriving;
	TPaged<FPlanStep> Steps;
	TPaged<FChangedFile> Files;
	// 0 when there is nothing to diff or to undo.
	uint64_t ChangeSet = 0;
	bool bCanUndo = false;
	ERebuild Rebuild = ERebuild::Nothing;
	FItem Fixed;
};

// A row is drawn as several items: its head, then, unless it is folded, its pieces, steps, files and pictures.
struct FRow
{
	// A row that came late, or that the panel added, has the id of the row before it, which keeps the rows sorted.
	acp_id Id = 0;
	uint32_t Kind = ACP_ROW_NOTICE;
	// Changes with all but the body, whose pieces have revisions of their own.
	uint32_t Revision = 0;
	size_t FirstItem = 0;
	size_t LaidOutItems = 0;
	bool bChanged = false;

	bool bFolded = false;
	bool bRemoved = false;
	bool bMarkdown = false;
	bool bWarning = false;
	bool bCut = false;
	// The last message of a turn.
	bool bAnswer = false;
	uint32_t Progress = ACP_PROGRESS_PENDING;
	int32_t ExitCode = 0;
	uint64_t Added = 0;
	uint64_t Removed = 0;
	acp_id ChildSession = 0;
	std::string Title;
	FBody Body;
	std::unique_ptr<FRowExtras> Extras;

	FRowExtras& More();

	// These three return false when the slice ran out first.
	bool Assign(const acp_row& Source, FSlice& Slice);
	bool Assign(const acp_change_set& Changes, FSlice& Slice);
	bool AddPicture(const acp_image& Image, FSlice& Slice);
	void AppendText(std::string_view Text);

	size_t ItemCount() const;
	uint32_t PieceRevision(size_t Item) const;
	// Index is the row's own, for the actions.
	FItem Describe(size_t Index, size_t Item) const;

private:
	bool HasHead() const;
};
} // namespace Acp
