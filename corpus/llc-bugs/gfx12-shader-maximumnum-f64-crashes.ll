; wavediff-case v1: --mcpu=gfx1201
; pass: branch-relaxation
; report: none found
; llc-22 -O2, gfx12, in a shader. `maximumnum` of doubles selects `V_MAX_F64_e64`, which this chip has only as
; `v_max_num_f64`. Branch relaxation dies when it asks for the size of an instruction with no encoding.
define amdgpu_ps void @f(ptr addrspace(1) inreg %out, double inreg %x) {
  %larger = call double @llvm.maximumnum.f64(double %x, double 1.0)
  store double %larger, ptr addrspace(1) %out
  ret void
}
