; wavediff-case v1: --function=f --mcpu=gfx1100 --wave-size=64 -O0 --grid=1 --block=1 --arg=0=u32:0x0 --arg=1=u32:0x0 --arg=2=u32:0x0 --arg=3=u32:0x0 --bytes=0=3072 --bytes=1=1024 --bytes=2=1024 --seed=232994 --runs=1
; pass: post-RA-hazard-rec
; report: none found
; llc-22 -O0, gfx1100 in wave64. `v_div_fmas_f32` reads VCC as a mask, and two `v_readlane_b32` then reload its halves.
; The wait comes after the first only, since llc takes that one's `implicit-def` of the pair for the write of both.
; Without that operand, `post-RA-hazard-rec` puts the wait after the second.
target triple = "amdgcn-amd-amdhsa"

define double @f(ptr addrspace(1) noalias %out, ptr addrspace(1) inreg noalias %in, ptr addrspace(4) inreg %table, i32 inreg %a7) {
block0:
  %v18 = getelementptr i8, ptr addrspace(1) %in, i64 32
  %v19 = load <3 x i64>, ptr addrspace(1) %v18, align 16
  %v21 = and <3 x i64> %v19, <i64 9007199254740991, i64 9007199254740991, i64 9007199254740991>
  %v23 = or <3 x i64> %v21, <i64 4602678819172646912, i64 4602678819172646912, i64 4602678819172646912>
  %v24 = bitcast <3 x i64> %v23 to <3 x double>
  %v39 = getelementptr i8, ptr addrspace(4) %table, i64 196
  %v40 = load <3 x i64>, ptr addrspace(4) %v39, align 4
  %v42 = and <3 x i64> %v40, <i64 -9214364837600034817, i64 -9214364837600034817, i64 -9214364837600034817>
  %v44 = bitcast <3 x i64> %v42 to <3 x double>
  %v51 = fmul <3 x double> %v44, zeroinitializer
  %v59 = load <3 x i64>, ptr addrspace(1) %in, align 16
  %v60 = and <3 x i64> %v59, <i64 9007199254740991, i64 9007199254740991, i64 9007199254740991>
  %v61 = or <3 x i64> %v60, <i64 4602678819172646912, i64 4602678819172646912, i64 4602678819172646912>
  %v62 = bitcast <3 x i64> %v61 to <3 x double>
  %v70 = getelementptr [16 x i8], ptr addrspace(4) %table, i16 -4100
  %v72 = getelementptr i8, ptr addrspace(4) %v70, i64 65968
  %v73 = load <3 x double>, ptr addrspace(4) %v72, align 16
  %v81 = fcmp ogt <3 x double> %v73, <double 0.125, double 0.125, double 0.125>
  %v83 = fcmp olt <3 x double> %v73, <double 4.0, double 4.0, double 4.0>
  %v85 = select <3 x i1> %v81, <3 x double> zeroinitializer, <3 x double> %v24
  %v116 = load <3 x float>, ptr addrspace(1) %in, align 16
  %v131 = select <3 x i1> %v83, <3 x float> %v116, <3 x float> zeroinitializer
  %v143 = fdiv <3 x float> zeroinitializer, %v131
  %v144 = fpext <3 x float> %v143 to <3 x double>
  %v146 = getelementptr i8, ptr addrspace(4) %table, i64 144
  %v147 = load <3 x double>, ptr addrspace(4) %v146, align 4
  %v154 = fcmp olt <3 x double> %v147, <double 4.0, double 4.0, double 4.0>
  %v155 = and <3 x i1> %v81, %v154
  %v156 = select <3 x i1> %v155, <3 x double> %v147, <3 x double> %v62
  %v162 = fmul <3 x double> %v24, %v144
  %v164 = call <3 x double> @llvm.fma.v3f64(<3 x double> <double 0x3FD5555555555555, double 0x3FD5555555555555, double 0x3FD5555555555555>, <3 x double> %v85, <3 x double> %v162)
  %v171 = fadd <3 x double> %v164, %v156
  %v181 = or <3 x i64> %v59, <i64 4602678819172646912, i64 4602678819172646912, i64 4602678819172646912>
  %v182 = bitcast <3 x i64> %v181 to <3 x double>
  %v183 = call <3 x double> @llvm.fma.v3f64(<3 x double> %v182, <3 x double> zeroinitializer, <3 x double> %v171)
  %v186 = and <3 x i64> %v19, <i64 -9214364837600034817, i64 -9214364837600034817, i64 -9214364837600034817>
  %v188 = bitcast <3 x i64> %v186 to <3 x double>
  %v189 = call <3 x double> @llvm.fma.v3f64(<3 x double> zeroinitializer, <3 x double> %v188, <3 x double> %v183)
  %v203 = bitcast <3 x i64> <i64 9007199254740991, i64 9007199254740991, i64 9007199254740991> to <3 x double>
  %v213 = call <3 x double> @llvm.fma.v3f64(<3 x double> zeroinitializer, <3 x double> %v203, <3 x double> %v189)
  %v215 = fmul <3 x double> %v213, %v51
  store <3 x double> %v215, ptr addrspace(1) %out, align 4
  %v244 = add i32 %a7, 4100
  %v245 = getelementptr [2 x i8], ptr addrspace(4) %table, i32 %v244
  %v247 = getelementptr i8, ptr addrspace(4) %v245, i64 -8068
  %v248 = load i64, ptr addrspace(4) %v247, align 2
  %v250 = load i64, ptr addrspace(1) %in, align 16
  %v252 = call i64 @llvm.fshl.i64(i64 %v248, i64 %v250, i64 5345789741118258999)
  store i64 %v252, ptr addrspace(1) %out, align 16
  ret double 0x0010000000000000
}
