import java.lang.reflect.*;
import java.util.Map;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hive.service.cli.*;
import org.apache.hive.service.cli.operation.*;
import org.apache.hive.service.cli.session.*;
import org.apache.hive.service.server.HiveServer2;

/** Hive behind HiveServer2, on loopback. Started by the `hive` script beside it. */
public class HiveServer {
  /** The HiveServer2 classes come from Spark, which leaves this one call to its own engine. */
  static class Operations extends OperationManager {
    @Override public ExecuteStatementOperation newExecuteStatementOperation(HiveSession session,
        String statement, Map<String, String> settings, boolean async, long timeout) throws HiveSQLException {
      ExecuteStatementOperation operation =
          ExecuteStatementOperation.newExecuteStatementOperation(session, statement, settings, async, timeout);
      try {
        Method add = OperationManager.class.getDeclaredMethod("addOperation", Operation.class);
        add.setAccessible(true);
        add.invoke(this, operation);
      } catch (ReflectiveOperationException e) {
        throw new HiveSQLException(e);
      }
      return operation;
    }
  }

  static Field field(Class<?> owner, String name) throws NoSuchFieldException {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  /** Arguments: serve WAREHOUSE METASTORE SCRATCH PORT */
  public static void main(String[] a) throws Exception {
    HiveOracle.warehouse = a[1]; HiveOracle.metastore = a[2]; HiveOracle.scratch = a[3];
    HiveConf conf = HiveOracle.conf();
    conf.set("hive.server2.thrift.bind.host", "127.0.0.1");
    conf.set("hive.server2.thrift.port", a[4]);
    conf.set("hive.server2.enable.doAs", "false");
    conf.set("hive.server2.logging.operation.enabled", "false");
    HiveServer2 server = new HiveServer2();
    server.init(conf);
    CLIService service = (CLIService) field(HiveServer2.class, "cliService").get(server);
    field(SessionManager.class, "operationManager").set(service.getSessionManager(), new Operations());
    server.start();
  }
}
