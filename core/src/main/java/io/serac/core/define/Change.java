package io.serac.core.define;

/** One step of an {@link Alteration}. It only edits; the rules judge the sum of all steps. */
public interface Change {
  void applyTo(Revision revision);
}
