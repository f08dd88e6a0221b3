// A device for tests. Its memory is the host's and the CPU does its arithmetic, but it is as strict as a GPU:
// an operation may not mix its tensors with the CPU's, and every wait for one of its values is counted.
#include <ATen/ATen.h>
#include <ATen/CPUGeneratorImpl.h>
#include <ATen/EmptyTensor.h>
#include <ATen/NativeFunctions.h>
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <ATen/native/CPUFallback.h>
#include <c10/core/impl/alloc_cpu.h>
#include <torch/library.h>

#include <atomic>
#include <set>

namespace {
using at::IntArrayRef, at::Tensor;
template <class T> using Maybe = std::optional<T>;

const at::Device HERE(at::kPrivateUse1, 0);
const at::DispatchKeySet KEYS(at::DispatchKey::PrivateUse1);
std::atomic<int64_t> reads = 0;
std::atomic<bool> has_float64 = true;

// While the CPU does an operation's arithmetic, the copies to and fro are not the program's reads.
thread_local int computing = 0;
struct Computing {
  Computing() { ++computing; }
  ~Computing() { --computing; }
};

struct Memory final : at::Allocator {
  at::DataPtr allocate(size_t bytes) override {
    void* start = c10::alloc_cpu(bytes);
    return {start, start, c10::free_cpu, HERE};
  }
  void copy_data(void* to, const void* from, size_t bytes) const override { std::memcpy(to, from, bytes); }
} memory;

struct OneQueue final : c10::impl::NoOpDeviceGuardImpl<at::kPrivateUse1> {
  static at::Stream queue() { return at::Stream(at::Stream::DEFAULT, HERE); }
  at::Device getDevice() const override { return HERE; }
  at::Device exchangeDevice(at::Device) const override { return HERE; }
  at::Stream getStream(at::Device) const noexcept override { return queue(); }
  at::Stream getDefaultStream(at::Device) const override { return queue(); }
  at::Stream exchangeStream(at::Stream) const noexcept override { return queue(); }
  void record(void**, const at::Stream&, at::DeviceIndex, c10::EventFlag) const override {}
  void block(void*, const at::Stream&) const override {}
};

struct AlwaysThere final : at::PrivateUse1HooksInterface {
  bool isBuilt() const override { return true; }
  bool isAvailable() const override { return true; }
  at::Generator getNewGenerator(at::DeviceIndex) const override { return at::detail::createCPUGenerator(); }
  bool hasPrimaryContext(at::DeviceIndex) const override { return true; }
};

at::ScalarType allowed(Maybe<at::ScalarType> asked) {
  auto type = c10::dtype_or_default(asked);
  TORCH_CHECK_TYPE(has_float64 || type != at::kDouble, "this device has no float64");
  return type;
}

Tensor seen_by_cpu(const Tensor& tensor) {
  if (tensor.is_cpu()) return tensor;
  return at::from_blob(tensor.data_ptr(), tensor.sizes(), tensor.strides(), tensor.options().device(at::kCPU));
}

Tensor transfer(const Tensor& from, const Tensor& to, bool) {
  reads += !computing && to.is_cpu();
  if (to.numel()) seen_by_cpu(to).copy_(seen_by_cpu(from));
  return to;
}

void require_here(const c10::IValue& argument, const std::string& operation) {
  if (argument.isTensorList())  // not a list of optional tensors: a GPU does take indices from the CPU
    for (const auto& item : argument.toListRef()) require_here(item, operation);
  if (argument.isTensor() && argument.toTensor().defined())
    TORCH_CHECK(!argument.toTensor().is_cpu() || !argument.toTensor().dim(), operation, " mixes two devices");
}

bool selects_by_mask(const c10::IValue& indices) {
  for (const auto& index : indices.toListRef())
    if (index.isTensor() && index.toTensor().defined() && index.toTensor().scalar_type() == at::kBool) return true;
  return false;
}

void compute(const c10::OperatorHandle& operation, torch::jit::Stack* stack) {
  // These must see their numbers before they can return.
  static const std::set<std::string> waiting = {"aten::equal",    "aten::nonzero",  "aten::masked_select",
                                                "aten::_unique2", "aten::bincount", "aten::isin"};
  const auto& name = operation.schema().name();
  auto arguments = torch::jit::last(*stack, operation.schema().arguments().size());
  for (const auto& argument : arguments) require_here(argument, name);
  reads += waiting.count(name) || (name == "aten::index" && selects_by_mask(arguments[1]));
  if (name == "aten::native_batch_norm")  // it writes to its running statistics without declaring so
    for (auto statistic : {stack->end() - 5, stack->end() - 4})
      if (statistic->isTensor() && statistic->toTensor().defined()) *statistic = seen_by_cpu(statistic->toTensor());
  Computing guard;
  at::native::cpu_fallback(operation, stack);
}

Tensor convolve(const Tensor& x, const Tensor& weight, const Maybe<Tensor>& bias, IntArrayRef stride,
                IntArrayRef padding, IntArrayRef dilation, bool transposed, IntArrayRef extra, int64_t groups) {
  for (const auto& tensor : {x, weight}) require_here(tensor, "convolution");
  Computing guard;
  Tensor shift = bias && bias->defined() ? bias->cpu() : Tensor();
  return at::convolution(x.cpu(), weight.cpu(), shift, stride, padding, dilation, transposed, extra, groups).to(HERE);
}

std::tuple<Tensor, Tensor, Tensor> convolve_back(const Tensor& delta, const Tensor& x, const Tensor& weight,
                                                 IntArrayRef stride, IntArrayRef padding, IntArrayRef dilation,
                                                 bool transposed, IntArrayRef extra, int64_t groups,
                                                 std::array<bool, 3> wanted) {
  Computing guard;
  auto found = at::convolution_backward(delta.cpu(), x.cpu(), weight.cpu(), delta.sizes().slice(1, 1), stride, padding,
                                        dilation, transposed, extra, groups, wanted);
  std::apply([](auto&... each) { ((each = each.defined() ? each.to(HERE) : each), ...); }, found);
  return found;
}
}  // namespace

TORCH_LIBRARY(pretend, library) {
  static OneQueue queue;
  c10::SetAllocator(at::kPrivateUse1, &memory);
  c10::impl::DeviceGuardImplRegistrar(at::kPrivateUse1, &queue);
  at::RegisterPrivateUse1HooksInterface(new AlwaysThere);
  library.def("reads", [] { return reads.load(); });
  library.def("offer_float64", [](bool offered) { has_float64 = offered; });
}

TORCH_LIBRARY_IMPL(aten, PrivateUse1, library) {
  library.impl("empty.memory_format", [](IntArrayRef shape, Maybe<at::ScalarType> type, Maybe<at::Layout>,
                                         Maybe<at::Device>, Maybe<bool>, Maybe<at::MemoryFormat> format) -> Tensor {
    return at::detail::empty_generic(shape, &memory, KEYS, allowed(type), format);
  });
  library.impl("empty_strided", [](IntArrayRef shape, IntArrayRef strides, Maybe<at::ScalarType> type,
                                   Maybe<at::Layout>, Maybe<at::Device>, Maybe<bool>) -> Tensor {
    return at::detail::empty_strided_generic(shape, strides, &memory, KEYS, allowed(type));
  });
  library.impl("_copy_from", transfer);
  library.impl("_copy_from_and_resize",
               [](const Tensor& from, const Tensor& to) { return transfer(from, to.resize_(from.sizes()), false); });
  library.impl("_local_scalar_dense", [](const Tensor& tensor) { return ++reads, seen_by_cpu(tensor).item(); });
  library.impl("convolution_overrideable", convolve);
  library.impl("convolution_backward_overrideable", convolve_back);

  // These only describe memory anew, so the CPU's own code serves.
  library.impl("resize_", at::native::resize_);
  library.impl("as_strided", at::native::as_strided_tensorimpl);
  library.impl("view", at::native::view);
  library.impl("unfold", at::native::unfold);
  library.impl("_reshape_alias", at::native::_reshape_alias);
  library.impl("set_.source_Tensor", at::native::set_tensor_);
  library.impl("set_.source_Storage_storage_offset", at::native::set_storage_cpu_);
  library.impl("set_.source_Storage", [](Tensor& tensor, at::Storage bytes) -> Tensor& {
    return at::native::set_(tensor, bytes);
  });
}

TORCH_LIBRARY_IMPL(_, PrivateUse1, library) { library.fallback(torch::CppFunction::makeFromBoxedFunction<compute>()); }
TORCH_LIBRARY_IMPL(_, AutocastPrivateUse1, library) { library.fallback(torch::CppFunction::makeFallthrough()); }
