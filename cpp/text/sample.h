#pragma once

#include <string>
#include <string_view>

namespace pydfs {

// A text's language is judged from at most this many windows of this many bytes.
constexpr size_t kSampleWindows = 16, kSampleWindowBytes = 128;

// Replaces `sample` with evenly spread windows of the text, or with all of a text that is no longer
// than they are. Windows hold whole words where spaces allow it, and the sample is valid UTF-8.
void take_sample(std::string_view text, size_t windows, size_t window_bytes, std::string& sample);

}  // namespace pydfs
