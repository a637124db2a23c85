#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "Model/AcpItem.h"
#include "Model/AcpPaged.h"
#include "Model/AcpSlice.h"

namespace Acp
{
// The content of one row, in pieces of a few kilobytes. Each piece is one entry of the list, so neither a widget nor
// an allocation grows with the message.
class FBody
{
public:
	size_t PieceCount() const { return Pieces.Num(); }
	// Changes whenever that piece does.
	uint32_t Revision(size_t Piece) const { return Pieces[Piece].Revision; }

	// These two return false when the slice ran out first.
	bool SetBlocks(const acp_blocks& Blocks, FSlice& Slice);
	bool AddDiff(const acp_diff& Diff, FSlice& Slice);
	// Text that is not Markdown; bMonospace is for what a program wrote.
	void AddText(std::string_view Text, bool bMonospace);
	// Returns about how many bytes it took.
	size_t AddDiff(const acp_diff& Diff);
	void Clear() { Truncate(0); }
	// Frees the last piece, and returns its bytes.
	size_t DropPiece();

	// Adds the piece's parts to Item. CopyCode makes the action for a code block that starts at a block's index.
	void Describe(size_t Piece, ETone Tone, FItem& Item, const std::function<FAction(size_t)>& CopyCode = {}) const;

	std::string CodeAt(size_t Block) const;
	// All of it, with fences and list markers.
	std::string Plain() const;

private:
	// More kinds of block, after the library's.
	enum : uint8_t
	{
		KindText = 128,
		KindOutput,
		KindDiffFile,
		KindDiffHunk,
		KindDiffContext,
		KindDiffAdded,
		KindDiffRemoved,
	};

	// A piece's Text holds, for each block, its label, its text and the targets of its links.
	// Blocks and spans are small, since touching new memory is most of what a flood costs.
	struct FBlock
	{
		uint32_t Start;
		uint32_t TextBytes;
		uint8_t LabelBytes;
		uint8_t FirstSpan;
		uint8_t Kind;
		uint8_t Level;
		uint8_t ListDepth;
		uint8_t QuoteDepth;
		bool bContinues;
		bool bSameLine;
	};

	// Each starts where the one before ends.
	struct FSpan
	{
		uint32_t Bytes;
		uint32_t Line;
		uint16_t TargetBytes;
		uint8_t Column;
		uint8_t Style : 4;
		uint8_t Link : 4;
	};

	struct FPiece
	{
		size_t FirstBlock = 0;
		uint32_t Revision = 0;
		std::string Text;
		std::vector<FBlock> Blocks;
		std::vector<FSpan> Spans;

		std::string_view LabelOf(const FBlock& Block) const;
		std::string_view TextOf(const FBlock& Block) const;
	};

	size_t BlockCount() const;
	void BeginPiece();
	size_t Add(const acp_block& Block);
	size_t Add(uint8_t Kind, std::string_view Text, std::string_view Label = {}, bool bSameLine = false);
	void Truncate(size_t Blocks);
	void AddSpans(const FPiece& Piece, size_t Index, ETone Tone, FPart& Part) const;
	template <typename FVisit> void Visit(size_t FirstBlock, FVisit&& Visitor) const;

	TPaged<FPiece> Pieces;
	uint32_t Edits = 0;
};
} // namespace Acp
