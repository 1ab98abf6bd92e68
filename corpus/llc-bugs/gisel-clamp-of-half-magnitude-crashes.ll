; wavediff-case v1: --llc-arg=-global-isel
; pass: amdgpu-regbank-combiner
; report: none found
; llc-22 -O2 -global-isel, from gfx900 on. It dies in `amdgpu-regbank-combiner` on a clamp to [0, 1] of the magnitude of a
; minimum.
define half @f(half %x) {
  %negative = call half @llvm.minimumnum.f16(half %x, half 0.0)
  %magnitude = call half @llvm.fabs.f16(half %negative)
  %floored = call half @llvm.maxnum.f16(half %magnitude, half 0.0)
  %clamped = call half @llvm.minnum.f16(half %floored, half 1.0)
  ret half %clamped
}
