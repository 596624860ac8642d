;; Dot products of rows of int8 with one query of int16, in Python's own memory. Each is multiplied
;; by the query's step and written as a float32. See wamp_py/codex/store/matrices.py.
(module
  (import "python" "memory" (memory 0))

  ;; There is at least one row, and the width is a multiple of 16.
  (func (export "dot")
    (param $row i32) (param $rows i32) (param $width i32)
    (param $query i32) (param $step f32) (param $out i32)
    (local $at i32) (local $row_end i32) (local $sums v128)

    (loop $each_row
      (local.set $at (local.get $query))
      (local.set $row_end (i32.add (local.get $row) (local.get $width)))
      (local.set $sums (v128.const i32x4 0 0 0 0))

      (loop $each_sixteen
        (local.set $sums (i32x4.add (local.get $sums) (i32x4.add
          (i32x4.dot_i16x8_s
            (v128.load8x8_s (local.get $row)) (v128.load (local.get $at)))
          (i32x4.dot_i16x8_s
            (v128.load8x8_s offset=8 (local.get $row)) (v128.load offset=16 (local.get $at))))))
        (local.set $at (i32.add (local.get $at) (i32.const 32)))
        (local.set $row (i32.add (local.get $row) (i32.const 16)))
        (br_if $each_sixteen (i32.lt_u (local.get $row) (local.get $row_end))))

      (local.set $sums (f32x4.convert_i32x4_s (local.get $sums)))
      (f32.store (local.get $out) (f32.mul (local.get $step) (f32.add
        (f32.add (f32x4.extract_lane 0 (local.get $sums)) (f32x4.extract_lane 1 (local.get $sums)))
        (f32.add (f32x4.extract_lane 2 (local.get $sums)) (f32x4.extract_lane 3 (local.get $sums))))))
      (local.set $out (i32.add (local.get $out) (i32.const 4)))
      (br_if $each_row (local.tee $rows (i32.sub (local.get $rows) (i32.const 1)))))))
