; wavediff-case v1: --function=f --mcpu=gfx1201 --wave-size=32 -O3 --grid=26 --block=26 --bytes=0=1664 --bytes=1=1664 --lds=416 --seed=32214 --runs=3
; llc-22 dies in instruction selection on a divergent select of `<2 x i32>` whose operand is a float pair with its sign
; bits changed by `xor` or `or`.
target triple = "amdgcn-amd-amdhsa"
@variable0 = internal addrspace(3) global [104 x i32] poison, align 16

define amdgpu_kernel void @f(ptr addrspace(1) noalias %out, ptr addrspace(1) %work) "amdgpu-flat-work-group-size"="1,26" "target-features"="+cumode" {
block0:
  %v8 = call i32 @llvm.amdgcn.workitem.id.x()
  %v9 = getelementptr [64 x i8], ptr addrspace(1) %work, i32 %v8
  %v306 = load i32, ptr addrspace(1) %v9, align 16
  %v279 = load <2 x float>, ptr addrspace(3) @variable0, align 8
  %v281 = bitcast <2 x float> %v279 to <2 x i32>
  %v282 = xor <2 x i32> %v281, <i32 -2147483648, i32 -2147483648>
  %v287 = icmp sle i32 0, %v306
  %v291 = select i1 %v287, <2 x i32> %v282, <2 x i32> zeroinitializer
  store <2 x i32> %v291, ptr addrspace(1) %out, align 8
  ret void
}
