#pragma once

#include <map>
#include <memory>
#include <typeindex>

namespace dealpinn
{
/// Holds at most one value of each type, at a fixed address. Copies of the store share their values.
class TypeStore
{
public:
  /// Inserts a default value if there is none.
  template <typename Value>
  Value &get_value()
  {
    std::shared_ptr<void> &value = values[typeid(Value)];
    if (!value)
      value = std::make_shared<Value>();
    return *static_cast<Value *>(value.get());
  }

  /// Returns a default value if there is none.
  template <typename Value>
  const Value &get_value() const
  {
    static const Value default_value = Value();
    const auto found = values.find(typeid(Value));
    return found == values.end() ? default_value : *static_cast<const Value *>(found->second.get());
  }

private:
  std::map<std::type_index, std::shared_ptr<void>> values;
};
} // namespace dealpinn
