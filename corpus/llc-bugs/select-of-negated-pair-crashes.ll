; wavediff-case v1: --function=f --mcpu=gfx942 -O0 --grid=64 --block=64 --bytes=0=3072 --bytes=1=1024 --seed=231414 --runs=2
; pass: amdgpu-isel
; report: none found
; llc-22 dies in instruction selection on a divergent select of `<2 x i32>` whose operand is a float pair with its sign
; bits changed by `xor`, `or` or `and`.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) noalias %out, ptr addrspace(1) %in) "amdgpu-flat-work-group-size"="1,64" {
block0:
  %v6 = call i32 @llvm.amdgcn.workitem.id.x()
  %v8 = getelementptr [4 x i8], ptr addrspace(1) %in, i32 %v6
  %v22 = load <2 x float>, ptr addrspace(1) %v8, align 4
  %v66 = bitcast <2 x float> %v22 to <2 x i32>
  %v68 = or <2 x i32> %v66, <i32 -2147483648, i32 -2147483648>
  %v69 = uitofp <2 x i32> %v68 to <2 x double>
  %v72 = fcmp olt <2 x double> %v69, <double 0x41F0000000000000, double 0x41F0000000000000>
  %v78 = select <2 x i1> %v72, <2 x i32> %v68, <2 x i32> zeroinitializer
  store <2 x i32> %v78, ptr addrspace(1) %out, align 16
  ret void
}
