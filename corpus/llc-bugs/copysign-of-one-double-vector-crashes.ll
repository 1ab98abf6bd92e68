; wavediff-case v1: --function=f --mcpu=gfx900 -O1 --grid=64 --block=64 --bytes=0=1024 --seed=748852 --runs=2
; pass: amdgpu-isel
; report: none found
; llc-22, gfx900. Instruction selection dies on a `copysign` of `<1 x double>` whose sign is an extended `<1 x half>`.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) %out, <1 x half> %a10) {
block0:
  %v23 = fpext <1 x half> %a10 to <1 x double>
  %v24 = call <1 x double> @llvm.copysign.v1f64(<1 x double> zeroinitializer, <1 x double> %v23)
  %v31 = fcmp uno <1 x double> zeroinitializer, %v24
  %v33 = select <1 x i1> %v31, <1 x double> <double 0x7FF8000000000000>, <1 x double> zeroinitializer
  store <1 x double> %v33, ptr addrspace(1) %out, align 4
  ret void
}
