package io.serac.core.commit;

import com.google.common.collect.Lists;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.Requirement;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import java.util.List;
import java.util.Set;

/** Drops a branch or tag. Its snapshots stay until they expire. */
public record DropRef(String name, boolean isBranch, boolean ifExists) implements Operation {
  @Override
  public Proposal plan(TableMetadata base, Staging staging) {
    Ref ref = base.refs().get(name);
    if (name.equals(Ref.MAIN)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "The branch main cannot be dropped. To empty it, use TRUNCATE TABLE.");
    } else if (ref == null && ifExists) {
      return Proposal.of();
    } else if (ref == null || ref.isBranch() != isBranch) {
      throw DefineRef.missing(name, isBranch);
    }
    List<Update> updates = Lists.newArrayList(new Update.RemoveRef(name));
    Set<String> records = Transaction.recordsOf(base, name);
    if (!records.isEmpty()) {
      updates.add(new Update.RemoveProperties(records));
    }
    return new Proposal(List.of(new Requirement.RefAt(name, ref.snapshotId())), updates);
  }
}
