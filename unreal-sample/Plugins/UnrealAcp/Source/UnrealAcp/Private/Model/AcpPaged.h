#pragma once

#include <cstddef>
#include <vector>

namespace Acp
{
// A list that grows a page at a time, so that no single addition moves everything before it.
template <typename T> class TPaged
{
public:
	size_t Num() const { return Pages.empty() ? 0 : (Pages.size() - 1) * PageItems + Pages.back().size(); }
	bool IsEmpty() const { return Pages.empty(); }
	T& operator[](size_t Index) { return Pages[Index / PageItems][Index % PageItems]; }
	const T& operator[](size_t Index) const { return Pages[Index / PageItems][Index % PageItems]; }
	T& Last() { return Pages.back().back(); }
	const T& Last() const { return Pages.back().back(); }

	T& Add()
	{
		if (Pages.empty() || Pages.back().size() == PageItems)
		{
			// Most lists stay tiny, so the first page grows as it is needed.
			const size_t Reserved = Pages.empty() ? 1 : PageItems;
			Pages.emplace_back().reserve(Reserved);
		}
		return Pages.back().emplace_back();
	}

	void Pop()
	{
		Pages.back().pop_back();
		if (Pages.back().empty())
		{
			Pages.pop_back();
		}
	}

	// In a list where all items that pass come first, how many do.
	template <typename FTest> size_t CountLeading(FTest&& Passes) const
	{
		size_t Low = 0;
		for (size_t High = Num(); Low < High;)
		{
			const size_t Middle = Low + (High - Low) / 2;
			if (Passes((*this)[Middle]))
			{
				Low = Middle + 1;
			}
			else
			{
				High = Middle;
			}
		}
		return Low;
	}

private:
	static constexpr size_t PageItems = 128;
	std::vector<std::vector<T>> Pages;
};
} // namespace Acp
