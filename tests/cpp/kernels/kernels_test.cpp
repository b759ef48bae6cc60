// Every form of the kernels that this CPU runs against the plain one, and that against formulas.
#include "kernels/kernels.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "check.h"
#include "dense/linear.h"

using namespace pydfs;

namespace {

std::mt19937 generator;

int any(int low, int high) { return low + int(generator() % unsigned(high - low + 1)); }

// One time in three they are all at an end of the range, where overflows lie.
template <class T>
std::vector<T> numbers(size_t count, int low, int high) {
  std::vector<T> values(count);
  const bool extreme = any(0, 2) == 0;
  const int high_percent = any(0, 4) * 25;
  for (T& value : values)
    value = T(!extreme ? any(low, high) : any(0, 99) < high_percent ? high : low);
  return values;
}

// Returns the number of blocks that it leaves.
int prune(std::vector<int8_t>& weights, int inputs, int percent) {
  const int outputs = int(weights.size()) / inputs;
  int kept = 0;
  for (int panel = 0; panel < outputs; panel += kPanel) {
    for (int input = 0; input < inputs; input += kQuad) {
      const bool is_kept = any(0, 99) >= percent;
      kept += is_kept;
      for (int output = panel; !is_kept && output < std::min(panel + kPanel, outputs); ++output)
        std::fill_n(&weights[output * inputs + input], kQuad, 0);
    }
  }
  return kept;
}

struct ByteRows {
  ByteRows(int count, int width) : bytes(numbers<uint8_t>(count * width, 0, 255)), width(width) {}
  std::vector<uint8_t*> rows() {
    std::vector<uint8_t*> starts;
    for (size_t at = 0; at < bytes.size(); at += width) starts.push_back(&bytes[at]);
    return starts;
  }

  std::vector<uint8_t> bytes;
  int width;
};

template <class Check>
void with_each_form(int rounds, Check check) {
  for (const Instructions level : {kPortable, kAvx2, kAvxVnni, kAvx512, kAmx, kNeon, kNeonDot}) {
    generator.seed(11);
    for (int round = 0; round < rounds && cpu_supports(level); ++round) check(kernels_for(level));
  }
}

}  // namespace

TEST(a_product_is_the_sum_of_weights_times_signed_bytes) {
  with_each_form(300, [](const Kernels& kernels) {
    const int count = any(1, 70), outputs = any(1, 70), shift = any(1, 8), largest = 1 << any(1, 6);
    const int widths[] = {kQuad * any(1, 30), kQuad * any(1, 20)}, parts = any(1, 2);
    std::vector<int8_t> weights[2];
    std::vector<ByteRows> inputs;
    for (const int part : {0, 1}) {
      weights[part] = numbers<int8_t>(outputs * widths[part], -largest, largest - 1);
      weights[part][any(0, outputs * widths[part] - 1)] = int8_t(any(-64, 63));
      prune(weights[part], widths[part], 25 * any(0, 4));
      inputs.emplace_back(count, widths[part]);
    }
    const std::vector<int32_t> bias = numbers<int32_t>(outputs, -9000, 9000);
    const StoredMatrix left(weights[0], bias, outputs), right(weights[1], {}, outputs);
    const Linear linear = parts == 1 ? Linear({left}, shift) : Linear({left, right}, shift);
    const auto first = inputs[0].rows(), second = inputs[1].rows();
    std::vector<int16_t> found(count * linear.outputs());
    Matrix matrix = linear.matrix();
    if (any(0, 2) == 0) matrix.short_sums = nullptr;
    kernels.multiply(matrix, {first.data(), widths[0]},
                     parts == 1 ? Rows{} : Rows{second.data(), widths[1]}, count, found.data());
    for (int row = 0; row < count; ++row) {
      for (int output = 0; output < outputs; ++output) {
        double sum = bias[output];
        for (int part = 0; part < parts; ++part) {
          for (int at = 0, width = widths[part]; at < width; ++at)
            sum +=
                weights[part][output * width + at] * (inputs[part].bytes[row * width + at] - 128);
        }
        const double wanted = std::clamp(std::floor(sum / (1 << shift) + 0.5), -32768.0, 32767.0);
        CHECK(found[row * linear.outputs() + output] == wanted);
      }
    }
  });
}

TEST(pruned_blocks_take_no_multiplications) {
  constexpr int kInputs = 40, kOutputs = 3 * kPanel;
  std::vector<int8_t> weights(kOutputs * kInputs, 1);
  const int kept = prune(weights, kInputs, 50);
  const Linear linear({StoredMatrix(weights, {}, kOutputs)}, 1);
  CHECK(kept > 0 && kept < 3 * kInputs / kQuad);
  CHECK(linear.multiplications() == size_t(kept) * kPanel * kQuad);
}

TEST(sums_just_past_sixteen_bits_do_not_overflow) {
  with_each_form(1, [](const Kernels& kernels) {
    constexpr int kInputs = 64;
    const std::vector<uint8_t> lowest(kInputs, 0);
    const uint8_t* row = lowest.data();
    for (int weight = -64; weight < 64; ++weight) {
      const std::vector<int8_t> weights(kInputs, int8_t(weight));
      int16_t found[kPanel];
      const Linear linear({StoredMatrix(weights, {}, 1)}, 7);
      kernels.multiply(linear.matrix(), {&row, kInputs}, {}, 1, found);
      CHECK(found[0] == -kInputs * weight);
    }
  });
}

TEST(every_form_makes_the_plain_bytes) {
  with_each_form(60, [](const Kernels& kernels) {
    const int count = any(1, 5), width = kPanel * any(1, 4), largest = (1 << any(6, 15)) - 1;
    const auto values = numbers<int16_t>(count * width, -largest - 1, largest);
    ByteRows addends(count, width), found(count, width), wanted(count, width);
    const auto rows = addends.rows();
    const uint8_t* const* added = any(0, 1) ? rows.data() : nullptr;
    const uint8_t floor = any(0, 1) ? kZeroByte : 0;
    kernels.to_bytes(values.data(), width, count, added, floor, found.rows().data());
    kReferenceKernels.to_bytes(values.data(), width, count, added, floor, wanted.rows().data());
    CHECK(found.bytes == wanted.bytes);
  });
}

TEST(every_form_steps_cells_as_the_plain_one_and_close_to_an_lstm) {
  with_each_form(30, [](const Kernels& kernels) {
    const int count = any(1, 5), width = kPanel * any(1, 3), largest = (1 << any(9, 15)) - 1;
    std::vector<int16_t> cells(count * width);
    for (int step = 0; step < 20; ++step) {
      const auto gates = numbers<int16_t>(count * 3 * width, -largest - 1, largest);
      ByteRows addends(count, 3 * width), found(count, width), wanted(count, width);
      const auto rows = addends.rows();
      const uint8_t* const* added = any(0, 1) ? rows.data() : nullptr;
      std::vector<int16_t> before = cells, plain = cells;
      kernels.step_cells(gates.data(), width, count, added, cells.data(), found.rows().data());
      kReferenceKernels.step_cells(gates.data(), width, count, added, plain.data(),
                                   wanted.rows().data());
      CHECK(found.bytes == wanted.bytes && cells == plain);
      for (int at = 0; at < width; ++at) {
        const auto gate = [&](int number) {
          const int place = number * width + at;
          return gates[place] / 1024.0 + (added ? (added[0][place] - 128) / 16.0 : 0);
        };
        const auto sigmoid = [](double x) { return 1 / (1 + std::exp(-x)); };
        const double keep = sigmoid(gate(0));
        const double cell = keep * before[at] / 8192 + (1 - keep) * std::tanh(gate(1));
        CHECK(std::abs((found.bytes[at] - 128) / 128.0 - sigmoid(gate(2)) * std::tanh(cell)) <
              0.03);
      }
    }
  });
}

TEST(every_form_lists_the_plain_heads) {
  with_each_form(400, [](const Kernels& kernels) {
    const int words = any(1, 100), word = any(0, words - 1), largest = (1 << any(8, 15)) - 1;
    const auto products = numbers<int16_t>(in_panels(words), -largest - 1, largest);
    const auto bins = numbers<int16_t>(kPanel, -largest - 1, largest);
    const auto reach = int16_t(any(1, largest));
    const auto list = [&](const Kernels& form) {
      std::vector<int16_t> scratch(in_panels(words));
      std::vector<uint16_t> heads(words + kPanel);
      heads.resize(form.list_heads(products.data(), bins.data(), words, word, reach, 700,
                                   scratch.data(), heads.data()));
      return heads;
    };
    CHECK(list(kernels) == list(kReferenceKernels));
  });
}

TEST(every_form_finds_the_plain_best) {
  with_each_form(400, [](const Kernels& kernels) {
    const int size = kPanel * any(1, 4), largest = (1 << any(2, 15)) - 1;
    const auto scores = numbers<int16_t>(size, -largest - 1, largest);
    std::vector<int16_t> ceilings(size);
    for (int16_t& ceiling : ceilings) ceiling = any(0, 2) ? kLowestScore : kHighestScore;
    const auto margin = int16_t(any(0, largest / 4));
    const Best found = kernels.find_best(scores.data(), ceilings.data(), size, margin);
    const Best wanted = kReferenceKernels.find_best(scores.data(), ceilings.data(), size, margin);
    CHECK(found.choice == wanted.choice && found.has_rival == wanted.has_rival);
  });
}
