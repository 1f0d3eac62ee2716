#pragma once

#include <itkSimpleDataObjectDecorator.h>

#include <memory>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/filters/Arithmetic.h"

/// Bases of the filters that derive from ITK's generator filters.
namespace voxa::detail {

/// Tells whether a program has called SetFunctor. That leaves nothing to read, but it destroys the functor
/// before. So the filter is given stock's functor again, with a token that goes when it does.
class FunctorWatch {
public:
  template <typename TStock>
  void Begin(TStock& filter) {
    struct Functor : TStock::FunctorType {
      std::shared_ptr<int> token = std::make_shared<int>();
    } const functor;
    filter.SetFunctor(functor);
    m_Token = functor.token;
  }

  void RequireStockFunctor() const {
    if (m_Token.expired()) {
      throw NotAccelerated("it has a functor of the program's own");
    }
  }

private:
  std::weak_ptr<int> m_Token;
};

template <typename TSelf, typename TStock, Unary VKind>
class UnaryFilter : public AcceleratedFilter<TSelf, TStock> {
protected:
  UnaryFilter() {
    if constexpr (UnaryFilter::kIsAccelerated) {
      m_Watch.Begin<TStock>(*this);
    }
  }

  Operation Describe(const ImageFacts& images) const {
    m_Watch.RequireStockFunctor();
    if constexpr (VKind == Unary::Abs && std::is_same_v<typename TStock::InputImagePixelType, char>) {
      if (itk::Math::abs(static_cast<char>(-1)) != 1) {
        throw NotAccelerated("this ITK takes a plain char for unsigned");
      }
    }
    return Transform(images, VKind);
  }

private:
  FunctorWatch m_Watch;
};

/// Either operand may be a constant. The operation's input is the first that is an image.
template <typename TSelf, typename TStock>
class BinaryFilter : public AcceleratedFilter<TSelf, TStock> {
  using First = typename TStock::Input1ImageType;
  using Second = typename TStock::Input2ImageType;

protected:
  static constexpr bool kTakesBoth =
      AcceleratedFilter<TSelf, TStock>::kIsAccelerated && ImageLayout<Second>::kIsScalar;

  BinaryFilter() = default;

  Operand GetOperand() const {
    if constexpr (kTakesBoth) {
      if (ImageAt<First>(0) == nullptr) {
        return {*ImageLayout<First>::kType, std::nullopt, static_cast<double>(this->GetConstant1()), true};
      }
      if (const auto* image = ImageAt<Second>(1)) {
        return {*ImageLayout<Second>::kType,
                NameSecondImage(*image, this->GetOutput()->GetRequestedRegion(), "second image").pixels};
      }
      return {*ImageLayout<Second>::kType, std::nullopt, static_cast<double>(this->GetConstant2())};
    } else {
      throw this->UnknownTypes();
    }
  }

private:
  template <typename TImage>
  const TImage* ImageAt(unsigned int index) const {
    return dynamic_cast<const TImage*>(this->itk::ProcessObject::GetInput(index));
  }

  std::optional<typename BinaryFilter::Ports> GetPorts() const final {
    if constexpr (kTakesBoth) {
      const auto* const first = ImageAt<First>(0);
      if (const auto* const second = ImageAt<Second>(1); first != nullptr || second != nullptr) {
        return {{first != nullptr ? MakePort(*first) : MakePort(*second), MakePort(*this->GetOutput())}};
      }
    }
    return std::nullopt;
  }

  std::vector<ImagePort> GetSecondPorts() const final {
    return PortsOf(ImageAt<First>(0) != nullptr ? ImageAt<Second>(1) : nullptr);
  }
};

template <typename TSelf, typename TStock, Binary VKind>
class ArithmeticFilter : public BinaryFilter<TSelf, TStock> {
protected:
  ArithmeticFilter() {
    if constexpr (ArithmeticFilter::kTakesBoth) {
      m_Watch.Begin<TStock>(*this);
    }
  }

  Operation Describe(const ImageFacts& images) const {
    m_Watch.RequireStockFunctor();
    return Combine(images, VKind, this->GetOperand());
  }

private:
  FunctorWatch m_Watch;
};

/// Stock sets its own functor before each run, so a program's has no effect.
template <typename TSelf, typename TStock, bool VIsNegated>
class MaskingFilter : public BinaryFilter<TSelf, TStock> {
protected:
  MaskingFilter() = default;

  Operation Describe(const ImageFacts& images) const {
    if constexpr (MaskingFilter::kTakesBoth) {
      return Mask(images, this->GetOperand(), this->GetMaskingValue(), this->GetOutsideValue(), VIsNegated);
    } else {
      throw this->UnknownTypes();
    }
  }
};

} // namespace voxa::detail
